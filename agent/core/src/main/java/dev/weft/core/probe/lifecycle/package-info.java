/**
 * The {@code lifecycle} verb: follows entities through their states, as metrics and as one trace
 * per root. Uses {@code probe}.
 */
package dev.weft.core.probe.lifecycle;
