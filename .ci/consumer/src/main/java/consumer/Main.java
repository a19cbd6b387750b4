package consumer;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.kernels.Column;
import io.lanework.kernels.Simd;
import java.util.stream.LongStream;

public final class Main {
    public static void main(String[] arguments) {
        Column multiplesOfTwo =
                Column.of(LongStream.range(0, 300_000).map(i -> 2 * i).toArray());
        Column multiplesOfThree =
                Column.of(LongStream.range(0, 200_000).map(i -> 3 * i).toArray());
        for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
            long rows = Join.on(multiplesOfTwo, multiplesOfThree)
                    .algorithm(algorithm)
                    .count();
            if (rows != 100_000) {
                throw new AssertionError(algorithm + " found " + rows + " multiples of six below 600,000");
            }
        }
        System.out.println(Join.class.getModule() + ": " + Simd.describe());
    }
}
