package com.acme;

import java.util.List;
import java.util.Map;

/** A host for {@code check} to read. It tells when anything initialises it. */
@SuppressWarnings("unused")
public class Store extends Base implements Sink<Store.Request> {
  static {
    System.setProperty("acme.initialised", "true");
  }

  private Map<String, Table> tables;
  private List<? extends Table> recent;
  private Object owner;
  private Table root;

  public void put(String key, byte[] value) {}

  public void put(Request request) {}

  @Audited
  public static void compact() {}

  public native void sync();

  @Override
  public void accept(Request request) {}

  /** Has a nested class's name. */
  public static class Batch {
    public void commit() {}
  }

  /** Read by paths. */
  public static class Request {
    private Table table;

    public String getUser() {
      return "alice";
    }
  }

  /** Has a getter, which its one implementation backs with a field. */
  public interface Table {
    String getName();
  }

  /** The only kind of table. */
  public static class DiskTable implements Table {
    private String name;
    private List<Table> partitions;

    @Override
    public String getName() {
      return name;
    }
  }

  /** Nothing implements it. */
  public interface Protocol {
    void ping();
  }
}
