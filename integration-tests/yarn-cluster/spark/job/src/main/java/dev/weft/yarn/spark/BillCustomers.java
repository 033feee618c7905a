package dev.weft.yarn.spark;

import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/**
 * Reads orders, shuffles them by customer, bills each and writes the bills. Arguments: the folder
 * of orders, the folder for bills, and the number of partitions.
 *
 * <p>An order is a line with a customer's number and a word. Billing a {@code flaky} order fails
 * once, and a {@code corrupt} one always.
 */
public final class BillCustomers {
  /** Billing sleeps, so that a task's time follows its input and not the machine's load. */
  private static final int MILLIS_PER_ORDER = 20;

  private BillCustomers() {}

  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext()) {
      spark
          .textFile(args[0], 1)
          .mapToPair(line -> new Tuple2<>(Integer.valueOf(line.split(" ", 2)[0]), line))
          .partitionBy(new HashPartitioner(Integer.parseInt(args[2])))
          .values()
          .map(BillCustomers::bill)
          .saveAsTextFile(args[1]);
    }
  }

  private static String bill(String order) throws InterruptedException {
    Thread.sleep(MILLIS_PER_ORDER);
    if (order.endsWith("corrupt")) {
      throw new IllegalArgumentException("cannot bill the order \"" + order + '"');
    } else if (order.endsWith("flaky") && TaskContext.get().attemptNumber() == 0) {
      throw new IllegalStateException("the price list is locked");
    }
    return order + " billed";
  }
}
