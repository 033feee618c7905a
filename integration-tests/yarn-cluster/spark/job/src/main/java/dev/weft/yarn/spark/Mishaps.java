package dev.weft.yarn.spark;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.shuffle.MetadataFetchFailedException;
import scala.Tuple2;

/**
 * Five jobs for local mode, where tasks share the driver's statics: an empty one, one that is
 * cancelled, one that fails, one whose shuffle is lost once, and one of 1,200 tasks.
 */
public final class Mishaps {
  private static final CountDownLatch STARTED = new CountDownLatch(1);

  private Mishaps() {}

  public static void main(String[] args) throws InterruptedException {
    try (JavaSparkContext spark = new JavaSparkContext()) {
      spark.emptyRDD().count();
      cancel(spark);
      fail(spark);
      loseShuffle(spark);
      numbers(spark, 1200).count();
    }
  }

  private static void cancel(JavaSparkContext spark) throws InterruptedException {
    spark.setJobGroup("unwanted", "no longer needed", true);
    JavaFutureAction<Void> job =
        numbers(spark, 1)
            .foreachAsync(
                number -> {
                  STARTED.countDown();
                  Thread.sleep(Long.MAX_VALUE);
                });
    STARTED.await();
    job.cancel(true);
    spark.clearJobGroup();
  }

  private static void fail(JavaSparkContext spark) {
    try {
      numbers(spark, 1).map(number -> 1 / number).count();
    } catch (Exception e) { // Scala does not declare it.
      if (!(e instanceof SparkException)) {
        throw e;
      }
    }
  }

  private static void loseShuffle(JavaSparkContext spark) {
    numbers(spark, 1)
        .mapToPair(number -> new Tuple2<>(number, number))
        .groupByKey(1)
        .foreach(
            group -> {
              if (TaskContext.get().stageAttemptNumber() == 0) {
                throw new MetadataFetchFailedException(0, 0, "the map's output is gone");
              }
            });
  }

  private static JavaRDD<Integer> numbers(JavaSparkContext spark, int tasks) {
    List<Integer> numbers = IntStream.range(0, tasks).boxed().collect(toList());
    return spark.parallelize(numbers, tasks);
  }
}
