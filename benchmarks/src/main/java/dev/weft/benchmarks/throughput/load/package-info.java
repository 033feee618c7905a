/** Processes without an agent that keep a daemon saturated over real RPC, when it is its turn. */
package dev.weft.benchmarks.throughput.load;
