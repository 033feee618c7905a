package dev.weft.core.support;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;

/** The agent's own messages: one line each, on the process's stderr. */
public final class Log implements Consumer<String> {
  /**
   * Use this in place of {@code Log::say}, which at start-up would be the JVM's first lambda, and
   * slow.
   */
  public static final Consumer<String> SAY = new Log();

  // Not System.err, which a host may point at its own logging, or at its stdout.
  private static final PrintStream STDERR =
      new PrintStream(new FileOutputStream(FileDescriptor.err));

  private Log() {}

  public static void say(String message) {
    STDERR.print("[weft] " + Text.printable(message) + System.lineSeparator());
  }

  @Override
  public void accept(String message) {
    say(message);
  }
}
