/**
 * Finds the methods that taps select, from class files alone, and weaves the hook into them. Uses
 * {@code probe}, {@code rules} and Byte Buddy's ASM.
 */
package dev.weft.core.weave;
