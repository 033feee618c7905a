/**
 * A real ResourceManager with simulated nodes and AMs in its own JVM. They call its protocols'
 * methods directly, so no socket is opened to a node, and no container is started.
 */
package dev.weft.yarn.sim;
