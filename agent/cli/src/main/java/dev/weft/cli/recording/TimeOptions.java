package dev.weft.cli.recording;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A picocli mixin with the time range of a command that reads a recording. */
public final class TimeOptions {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = TypedTime.class,
      description = "Only from this time on: 2026-01-31T14:30 in UTC, or how long ago, as in 2h.")
  private @Nullable Long since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      converter = TypedTime.class,
      description = "Only up to this time.")
  private @Nullable Long until;

  public boolean areGiven() {
    return since != null || until != null;
  }

  public TimeRange range() {
    TimeRange range = TimeRange.between(since, until);
    if (range.isEmpty()) {
      throw new ParameterException(command.commandLine(), "--since is later than --until");
    }
    return range;
  }
}
