package com.acme.server;

import java.util.ArrayList;
import java.util.List;

/** A host for {@code suggest}, which records the stacks that a sampler could find it in. */
public class Server {
  public final List<StackTraceElement[]> stacks = new ArrayList<>();
  private int size;

  public void serve(int requests) {
    for (int i = 0; i < requests; i++) {
      handle();
    }
  }

  public void handle() {
    for (int row : fetch()) {
      hash(row);
    }
    render("page");
  }

  int[] fetch() {
    sample();
    return new int[1];
  }

  void hash(int row) {
    sample();
  }

  void render(String page) {
    sample();
  }

  void render(int unused) {}

  public int size() {
    return Math.max(0, twice());
  }

  int twice() {
    return 2 * size;
  }

  private void sample() {
    stacks.add(new Throwable().getStackTrace());
  }
}
