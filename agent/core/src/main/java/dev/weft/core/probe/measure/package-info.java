/**
 * The {@code measure} verb: numbers that the host already has, and whose share of them is largest.
 * Uses {@code probe}.
 */
package dev.weft.core.probe.measure;
