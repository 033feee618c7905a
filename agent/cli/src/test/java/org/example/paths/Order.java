package org.example.paths;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A host's object with every kind of member, of which none is null. */
@SuppressWarnings("unused") // read by paths
public final class Order extends Entry {
  private static final String SHARED = "static";

  private final Order next = this;
  private final int count = 3;
  private final TimeUnit unit = TimeUnit.DAYS;
  private final Order[] array = {this};
  private final List<Order> list = List.of(this);
  private final Map<String, Order> map = Map.of("key", this);

  private String getName() {
    return "hidden by the inherited field";
  }

  private boolean isReady() {
    return true;
  }

  private Order copy() {
    return this;
  }

  private void run() {}
}
