/** What a job of very many tasks leaves in the files, and what it takes to explain it. */
package dev.weft.benchmarks.largejob;
