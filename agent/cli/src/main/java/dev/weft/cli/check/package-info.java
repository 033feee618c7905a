/**
 * The commands that read rules with no target running. They use the agent's own loader and matcher,
 * so they cannot disagree with it, and they read class files without loading them.
 */
package dev.weft.cli.check;
