package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.spark.internal.Scala;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_HASH$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import scala.Option;

/** The 22 queries of TPC-H, as its generator's jar has them, with and without the extension. */
@Tag("long")
class TpchTest {
    private static SparkSession stock;
    private static SparkSession adaptive;
    private static SparkSession planned;
    private static SparkSession broadcasting;
    private static SparkSession cramped;

    /** Without adaptive execution, only hash joins are replaced. */
    private static final class AskForHashJoins extends Rule<LogicalPlan> {
        @Override
        public LogicalPlan apply(LogicalPlan plan) {
            LogicalPlan parent = plan.mapChildren(this::apply);
            JoinHint hint =
                    new JoinHint(Option.empty(), Option.apply(new HintInfo(Option.apply(SHUFFLE_HASH$.MODULE$))));
            return parent instanceof Join join
                    ? new Join(join.left(), join.right(), join.joinType(), join.condition(), hint)
                    : parent;
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) {
        SparkSession.Builder builder = Sessions.stock("local[2]").config("spark.unsafe.exceptionOnMemoryLeak", true);
        stock = builder.create();
        adaptive = builder.withExtensions(new LaneworkExtensions()).create();
        planned = adaptive.newSession();
        planned.conf().set("spark.sql.adaptive.enabled", false);
        ((org.apache.spark.sql.classic.SparkSession) planned)
                .experimental()
                .extraOptimizations_$eq(Scala.seq(List.of(new AskForHashJoins())));
        broadcasting = adaptive.newSession();
        broadcasting.conf().set("spark.sql.autoBroadcastJoinThreshold", "300k");
        cramped = adaptive.newSession();
        cramped.conf().set("spark.lanework.memoryPerTask", "4m");
        Tpch.load(List.of(stock, adaptive, planned, broadcasting, cramped), 0.02, directory);
    }

    @AfterAll
    static void stop() {
        stock.stop();
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, Tpch.QUERIES);
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void answersAsSparkDoes(int number) {
        List<String> expected = Sessions.rows(Tpch.query(stock, number));
        assertThat(expected).isNotEmpty();
        for (SparkSession spark : List.of(adaptive, planned, broadcasting, cramped)) {
            Dataset<Row> query = Tpch.query(spark, number);
            assertThat(Sessions.rows(query)).isEqualTo(expected);
            assertThat(Sessions.joins(query).stream()
                            .anyMatch(join -> join.nodeName().startsWith("Lanework")))
                    .as("%s", query.queryExecution().executedPlan())
                    .isEqualTo(number != 1 && number != 6);
        }
    }
}
