package dev.weft.yarn;

/** A server that a cluster's daemons depend on, in a JVM of its own. */
interface Companion {
  /** Returns once it serves. */
  void start(YarnCluster cluster);
}
