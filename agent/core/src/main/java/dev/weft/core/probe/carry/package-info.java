/**
 * The {@code carry} verb: takes a sampled trace along with a task to another thread, and records
 * nothing. Uses {@code probe}.
 */
package dev.weft.core.probe.carry;
