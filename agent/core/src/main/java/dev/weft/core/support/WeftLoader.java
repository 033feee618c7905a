package dev.weft.core.support;

/** Marks a class loader that Weft has made. Its classes are not the host's, and are never woven. */
public interface WeftLoader {}
