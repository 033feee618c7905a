/**
 * Streams OTLP JSON, as the {@code file} receiver writes it, from any number of JVMs, and merges
 * their metrics. Uses Jackson's parser, {@code api} and {@code cli.terminal}; knows nothing of
 * YARN.
 */
package dev.weft.cli.recording;
