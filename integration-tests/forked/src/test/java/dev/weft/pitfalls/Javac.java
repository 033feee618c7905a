package dev.weft.pitfalls;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles hosts that need other flags or libraries than the fixtures have. */
public final class Javac {
  private static final Pattern PUBLIC_CLASS = Pattern.compile("(?m)^public class (\\w+)");

  private Javac() {}

  /** Returns the folder of the classes. */
  public static Path compile(String flags, String source, Path... classPath) throws IOException {
    Path classes = Scratch.folder();
    Matcher publicClass = PUBLIC_CLASS.matcher(source);
    String name = publicClass.find() ? publicClass.group(1) : "Source";
    Path file = Files.writeString(Scratch.folder().resolve(name + ".java"), source);
    List<String> arguments = new ArrayList<>(List.of(flags.split(" ", -1)));
    String path = Stream.of(classPath).map(Path::toString).collect(joining(File.pathSeparator));
    arguments.addAll(List.of("-proc:none", "-cp", path, "-d", classes.toString(), file.toString()));
    var errors = new ByteArrayOutputStream();

    int exitCode =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));

    assertThat(exitCode).as("%s", errors).isZero();
    return classes;
  }
}
