/**
 * Puts a trace together as a tree of lifecycles and spans on one clock, and finds its critical
 * path. Uses {@code cli.recording}; only {@link dev.weft.cli.trace.YarnPack} knows a rule's name.
 */
package dev.weft.cli.trace;
