package dev.weft.core.probe.flow;

/** An item with its ticket, for as long as it may be held strongly. */
final class Posting {
  final Object item;
  final Ticket ticket;

  /** False when the backlog had no room for it. Only the sender's thread uses this. */
  boolean followed;

  Posting(Object item, Ticket ticket) {
    this.item = item;
    this.ticket = ticket;
  }
}
