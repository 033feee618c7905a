/**
 * The most that a saturated ResourceManager or NameNode does in a second, with and without Weft.
 */
package dev.weft.benchmarks.throughput;
