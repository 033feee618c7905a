/** What an agent adds to the JVM of a real MapReduce task. It may use the harness. */
package dev.weft.benchmarks.task;
