package io.lanework.bench.lab;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.util.ListStatistics;

/** Figures of the single calls in a new JVM. Each is the median over the JVMs of a trial. */
public final class Calls {
    /** A call this close to the steady time runs at full speed. */
    private static final double FULL_SPEED = 1.25;

    /** Calls are judged by the median of so many in a row, since single ones are noisy. */
    private static final int WINDOW = 5;

    private Calls() {}

    /** The milliseconds of the first {@code calls} calls together. */
    public static Figure total(Trial trial, int calls) {
        return overJvms(trial, millis -> DoubleStream.of(millis).limit(calls).sum());
    }

    /** The median milliseconds of the last quarter of the calls. */
    public static Figure steady(Trial trial) {
        return overJvms(trial, Calls::steady);
    }

    public static Figure beforeFullSpeed(Trial trial) {
        return overJvms(trial, millis -> before(FULL_SPEED, millis));
    }

    /** The milliseconds of all calls before the first that, like most of the next, takes at most {@code factor} times the steady time. */
    public static double before(double factor, double[] millis) {
        double bound = factor * steady(millis);
        double total = 0;
        for (int call = 0;
                Math.max(millis[call], median(millis, call, WINDOW)) > bound && call < millis.length - 1;
                call++) {
            total += millis[call];
        }
        return total;
    }

    private static double steady(double[] millis) {
        return median(millis, millis.length * 3 / 4, millis.length);
    }

    private static double median(double[] values, int from, int most) {
        return new ListStatistics(DoubleStream.of(values).skip(from).limit(most).toArray()).getPercentile(50);
    }

    private static Figure overJvms(Trial trial, ToDoubleFunction<double[]> figure) {
        return new Figure(List.of(trial), results -> {
            double[] figures =
                    millis(results.apply(trial)).stream().mapToDouble(figure).toArray();
            return new Estimate(median(figures, 0, figures.length), 0);
        });
    }

    private static List<double[]> millis(RunResult result) {
        return result.getBenchmarkResults().stream()
                .map(jvm -> jvm.getIterationResults().stream()
                        .mapToDouble(call -> call.getPrimaryResult().getScore())
                        .toArray())
                .toList();
    }
}
