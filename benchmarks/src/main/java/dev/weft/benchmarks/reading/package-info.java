/** What {@code explain} and {@code report} cost on a large recording, beside an older jar. */
package dev.weft.benchmarks.reading;
