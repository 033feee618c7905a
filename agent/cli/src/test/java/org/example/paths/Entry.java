package org.example.paths;

@SuppressWarnings("unused") // read by paths
abstract class Entry {
  private final String name = "inherited";
}
