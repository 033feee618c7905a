package dev.weft.cli.recording;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.api.Signal;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the OTLP JSON documents in any text, and shows each as a stream, so that none is held whole
 * and a broken one spoils no other. A document ends with its line, unless it is indented over many.
 * One past {@link #LONGEST} seems to end there.
 */
final class Documents extends InputStream {
  static final int LONGEST = 64 << 20;

  /** Room for the white space after a document's brace, and its first key. */
  private static final int LOOK_AHEAD = 128;

  private static final int LONGEST_HEADING = 300;

  private static final byte[] SPANS = "\"resourceSpans\"".getBytes(US_ASCII);
  private static final byte[] METRICS = "\"resourceMetrics\"".getBytes(US_ASCII);
  private static final byte[] LOGS = "\"resourceLogs\"".getBytes(US_ASCII);

  private final InputStream text;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int limit;
  private @Nullable IOException breakdown;

  private final AggregatedLogs yarnLogs = new AggregatedLogs();
  private long line = 1;
  private boolean lineHasDocument;
  private int firstOnLine = -1;
  private boolean lineIsExpected;
  private long otherLines;
  private long firstOtherLine;

  private boolean indented;
  private long length;

  Documents(InputStream text) {
    this.text = text;
  }

  /** Moves to the next document and tells what it holds, or returns null at the end. */
  @Nullable Signal next() {
    for (; has(1); position++) {
      byte next = buffer[position];
      Signal signal = next == '{' ? signalAhead() : null;
      if (signal != null) {
        lineHasDocument = true;
        length = 0;
        return signal;
      }
      if (next == '\n') {
        endLine();
      } else if (firstOnLine < 0 && next >= 0 && !Character.isWhitespace(next)) {
        startLine(next);
      }
    }
    if (!endsInAStub()) {
      endLine();
    }
    return null;
  }

  /** Leaves a document unread. The rest of an indented one is then no other text. */
  void skip() {
    position += length == 0 ? 1 : 0;
    while (has(1) && !(indented ? isUnindented() : buffer[position] == '\n')) {
      byte next = buffer[position];
      if (next == '{' && signalAhead() != null) {
        return;
      }
      line += next == '\n' ? 1 : 0;
      position++;
    }
  }

  /** Takes back the bytes that a parser read past the document's end. */
  void unread(int count) {
    position -= count;
  }

  long line() {
    return line;
  }

  boolean tooLong() {
    return length >= LONGEST;
  }

  /** At the end: whether the last line is too little of a document to be known as one. */
  boolean endsInAStub() {
    return firstOnLine == '{' && !lineHasDocument;
  }

  /** Why the text ended early, as it does in a gzip file that was cut. */
  @Nullable IOException breakdown() {
    return breakdown;
  }

  boolean isFromYarnLogs() {
    return yarnLogs.found();
  }

  /** How many lines so far had text but no document, apart from what yarn logs adds. */
  long otherLines() {
    return otherLines;
  }

  long firstOtherLine() {
    return firstOtherLine;
  }

  /** Never gives more than a line, so that {@link #unread} stays within one. */
  @Override
  public int read(byte[] into, int offset, int most) {
    if (tooLong() || !has(1) || (buffer[position] == '\n' && !indented)) {
      return -1;
    }
    int from = position;
    int end = Math.min(limit, position + most);
    if (buffer[position] == '\n') {
      line++;
      position++;
    } else {
      while (position < end && buffer[position] != '\n') {
        position++;
      }
    }
    length += position - from;
    System.arraycopy(buffer, from, into, offset, position - from);
    return position - from;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  private boolean isUnindented() {
    return buffer[position] == '\n'
        && has(2)
        && buffer[position + 1] > ' '
        && buffer[position + 1] != '}';
  }

  private void startLine(byte first) {
    firstOnLine = first;
    lineIsExpected = yarnLogs.expectsText();
    if (AggregatedLogs.canBeHeading(first)) {
      has(LONGEST_HEADING);
      int end = position;
      while (end < Math.min(limit, position + LONGEST_HEADING) && buffer[end] != '\n') {
        end++;
      }
      yarnLogs.see(new String(buffer, position, end - position, US_ASCII));
      lineIsExpected |= yarnLogs.expectsText();
    }
  }

  private void endLine() {
    if (firstOnLine >= 0 && !lineHasDocument && !lineIsExpected && otherLines++ == 0) {
      firstOtherLine = line;
    }
    line++;
    lineHasDocument = false;
    firstOnLine = -1;
  }

  private @Nullable Signal signalAhead() {
    has(LOOK_AHEAD);
    int key = position + 1;
    boolean onAnotherLine = false;
    while (key < limit && Character.isWhitespace(buffer[key])) {
      onAnotherLine |= buffer[key++] == '\n';
    }
    Signal signal =
        isAt(key, SPANS)
            ? Signal.SPANS
            : isAt(key, METRICS) ? Signal.METRICS : isAt(key, LOGS) ? Signal.LOGS : null;
    if (signal != null) {
      indented = onAnotherLine;
    }
    return signal;
  }

  private boolean isAt(int from, byte[] word) {
    int same = 0;
    while (same < word.length && from + same < limit && buffer[from + same] == word[same]) {
      same++;
    }
    return same == word.length;
  }

  /** Tries to have so many bytes in the buffer. */
  private boolean has(int count) {
    if (limit - position < count && breakdown == null) {
      System.arraycopy(buffer, position, buffer, 0, limit - position);
      limit -= position;
      position = 0;
      try {
        for (int read = 0; read >= 0 && limit < count; limit += Math.max(0, read)) {
          read = text.read(buffer, limit, buffer.length - limit);
        }
      } catch (IOException e) {
        breakdown = e;
      }
    }
    return limit - position >= count;
  }
}
