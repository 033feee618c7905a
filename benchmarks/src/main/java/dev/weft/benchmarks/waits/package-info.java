/** What it costs to say why applications wait, on a ResourceManager with 10,000 nodes. */
package dev.weft.benchmarks.waits;
