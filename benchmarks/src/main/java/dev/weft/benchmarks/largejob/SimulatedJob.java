package dev.weft.benchmarks.largejob;

/** Runs {@code -Dtasks} tasks as events, of which one near the middle is a straggler. */
public final class SimulatedJob {
  static final String APPLICATION = "application_1_0001";

  private static final int NODES = 200;
  private static final int STRAGGLER_MILLIS = 6000;

  /** Paced, so that no receiver's queue overflows even when every task is traced. */
  private static final int TASKS_PER_MILLISECOND = 10;

  private SimulatedJob() {}

  public static void main(String[] args) throws InterruptedException {
    int tasks = Integer.getInteger("tasks");
    application("NEW");
    application("RUNNING");
    for (int i = 0; i < tasks; i++) {
      task("task" + i, "RUNNING", "node" + i % NODES);
      if (i != stragglerOf(tasks)) {
        task("task" + i, "SUCCEEDED", "node" + i % NODES);
      }
      if (i % TASKS_PER_MILLISECOND == 0) {
        Thread.sleep(1);
      }
    }
    Thread.sleep(STRAGGLER_MILLIS);
    task("task" + stragglerOf(tasks), "SUCCEEDED", "");
    application("FINISHED");
  }

  static int stragglerOf(int tasks) {
    return tasks / 2;
  }

  static void application(String state) {}

  static void task(String id, String state, String node) {}
}
