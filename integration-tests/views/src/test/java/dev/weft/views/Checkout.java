package dev.weft.views;

/** A service whose requests spend their time two calls down. It runs until it is stopped. */
public final class Checkout {
  static final int QUERY_MILLIS = 300;
  static final String RULES = "rules: [{time: '**.Checkout#{handle,price,query}', slow: 100ms}]";

  private Checkout() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread.currentThread().setName("http-7");
    while (true) {
      handle();
    }
  }

  static void handle() throws InterruptedException {
    price();
  }

  static void price() throws InterruptedException {
    query();
  }

  static void query() throws InterruptedException {
    awaitTheDatabase();
  }

  private static void awaitTheDatabase() throws InterruptedException {
    Thread.sleep(QUERY_MILLIS);
  }
}
