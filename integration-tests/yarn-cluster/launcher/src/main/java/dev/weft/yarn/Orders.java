package dev.weft.yarn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The input of a {@link SparkJob}. Its faults are in the data, as they are in real jobs. */
public enum Orders {
  EVEN(1, "ok"),
  /** One customer has 30 times as many orders as each of the others. */
  SKEWED(30, "ok"),
  /** One order fails at the first attempt. */
  FLAKY(1, "flaky"),
  /** One order fails at every attempt. */
  CORRUPT(1, "corrupt");

  /** Each has a partition of their own, with their number. */
  public static final int CUSTOMERS = 8;

  public static final int ODD_CUSTOMER = 5;
  public static final int PER_CUSTOMER = 50;
  public static final int FILES = 2;

  private final int share;
  private final String lastOrder;

  Orders(int share, String lastOrder) {
    this.share = share;
    this.lastOrder = lastOrder;
  }

  public int countOf(int customer) {
    return PER_CUSTOMER * (customer == ODD_CUSTOMER ? share : 1);
  }

  Path writeTo(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (int file = 1; file <= FILES; file++) {
      List<String> lines = new ArrayList<>();
      for (int customer = 0; customer < CUSTOMERS; customer++) {
        for (int order = file; order <= countOf(customer); order += FILES) {
          boolean isOdd = customer == ODD_CUSTOMER && order == countOf(customer);
          lines.add(customer + " order-" + order + " " + (isOdd ? lastOrder : "ok"));
        }
      }
      Files.write(folder.resolve("orders-" + file), lines);
    }
    return folder;
  }
}
