/**
 * Paths, templates, globs and conditions: how a rule reads a call, how that is parsed, and how it
 * is compiled once it is hot. Uses {@code support}, the API and ASM.
 */
package dev.weft.core.path;
