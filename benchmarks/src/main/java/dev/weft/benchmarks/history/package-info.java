/** How much disk a week of a ResourceManager's files takes. */
package dev.weft.benchmarks.history;
