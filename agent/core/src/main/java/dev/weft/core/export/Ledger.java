package dev.weft.core.export;

import dev.weft.api.ReceiverContext;

/**
 * What a built-in receiver has delivered. Its pipeline keeps it, so that a receiver that has been
 * loaded anew sends nothing twice.
 */
public final class Ledger {
  public final Progress spans;
  public final Progress logs;
  public final LastDelivered metrics = new LastDelivered();

  Ledger(Progress spans, Progress logs) {
    this.spans = spans;
    this.logs = logs;
  }

  public static Ledger of(ReceiverContext context) {
    return context instanceof Pipeline
        ? ((Pipeline) context).ledger
        : new Ledger(new Progress(), new Progress());
  }
}
