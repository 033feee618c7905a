/**
 * The {@code suggest} command: from a running JVM's thread dumps and class files to a rules file.
 * Uses {@code live} to reach the JVM, and {@code check} to read its class path.
 */
package dev.weft.cli.suggest;
