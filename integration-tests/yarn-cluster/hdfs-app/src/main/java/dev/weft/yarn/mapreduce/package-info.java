/** A MapReduce job in which faults can be planted. It knows nothing of Weft. */
package dev.weft.yarn.mapreduce;
