/**
 * Lets the JVM's owner reach the running agent: a mailbox in {@code /tmp}, and an opt-in MBean. It
 * knows the agent only as {@link dev.weft.core.control.Controls}, and uses the API, support, export
 * and view.
 */
package dev.weft.core.control;
