/**
 * Spark applications for the tests and the demo. They use Spark's Java API, and nothing of Weft.
 */
package dev.weft.yarn.spark;
