/** A client and a journal plug-in for the latest HDFS. They know nothing of Weft. */
package dev.weft.yarn.hdfs;
