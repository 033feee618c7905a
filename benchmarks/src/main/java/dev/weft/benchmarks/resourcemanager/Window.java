package dev.weft.benchmarks.resourcemanager;

import java.io.IOException;

/** Both ResourceManagers over the same stretch of time, and so under the same noise. */
record Window(Usage bare, Usage other) {
  static Window sinceStart(Subject bare, Subject other) throws IOException {
    return new Window(bare.usage(), other.usage());
  }

  Window since(Window earlier) {
    return new Window(bare.since(earlier.bare), other.since(earlier.other));
  }

  double ratio() {
    return other.microsPerHeartbeat() / bare.microsPerHeartbeat();
  }

  double largerCompilerShare() {
    return Math.max(bare.compilerMicros() / bare.micros(), other.compilerMicros() / other.micros());
  }

  /** Compiling is paid once, so this is nearer to what a daemon pays after hours. */
  double ratioWithoutCompiling() {
    return other.perHeartbeat(other.micros() - other.compilerMicros())
        / bare.perHeartbeat(bare.micros() - bare.compilerMicros());
  }
}
