package io.lanework.spark;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SparkBenchmarkTest {
    @ParameterizedTest
    @EnumSource
    void getsTheRightAnswerOnATinyInput(SparkBenchmark.Contender contender) {
        SparkBenchmark benchmark = new SparkBenchmark();
        benchmark.contender = contender;
        benchmark.log2Rows = 10;
        benchmark.load();
        benchmark.join(); // this and the next assert
        benchmark.verifyPlan();
    }
}
