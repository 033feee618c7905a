package dev.weft.views;

/**
 * A host with state machines of its own: an order ships as two parcels, of which one is held up.
 */
public final class Warehouse {
  static final int HELD_MILLIS = 600;

  static final String RULES =
      """
      rules:
        - <<: &item {lifecycle: "**.Warehouse$Item#move", id: this.id, state: this.state}
          name: order
          if: {this.kind: order}
          end: DELIVERED
          phases: {PAYING: paying, SHIPPING: shipping}
        - <<: *item
          name: parcel
          if: {this.kind: parcel}
          root: this.order
          parent: {order: this.order}
          end: SENT
          phases: {PACKING: packing, HELD: {waiting: waiting for customs}}
          notes: [{method: "**.Warehouse$Item#because", id: this.id, text: arg0}]
      """;

  private Warehouse() {}

  static final class Item {
    final String kind;
    final String id;
    final String order;
    String state = "NEW";
    String reason = "";

    Item(String kind, String id, String order) {
      this.kind = kind;
      this.id = id;
      this.order = order;
    }

    Item move(String next) {
      state = next;
      return this;
    }

    void because(String why) {
      reason = why;
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    // The first calls under an agent are slow, and so are left to an order that is not asked about.
    new Item("order", "A1", "A1").move("DELIVERED");
    Item early = new Item("parcel", "pen", "A1").move("HELD");
    early.because("Weighed.");
    early.move("SENT");

    Item order = new Item("order", "A7", "A7").move("PAYING").move("SHIPPING");
    Item tea = new Item("parcel", "tea", "A7").move("PACKING");
    new Item("parcel", "cups", "A7").move("PACKING").move("SENT");
    tea.move("HELD").because("A form is missing.");
    Thread.sleep(HELD_MILLIS);
    tea.move("SENT");
    order.move("DELIVERED");
  }
}
