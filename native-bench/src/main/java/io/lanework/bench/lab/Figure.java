package io.lanework.bench.lab;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;

/** A number that is computed from the results of some trials. */
public record Figure(List<Trial> trials, Function<Function<Trial, RunResult>, Estimate> formula) {
    /** The mean milliseconds of a call. */
    public static Figure time(Trial trial) {
        return new Figure(List.of(trial), results -> {
            RunResult result = results.apply(trial);
            double unitsAMilli = 1e6 / result.getParams().getTimeUnit().toNanos(1);
            return Estimate.meanOf(result.getPrimaryResult().getStatistics()).over(new Estimate(unitsAMilli, 0));
        });
    }

    /** The median of a counter over the iterations, the last of which includes the benchmark's own check. */
    public static Figure counter(Trial trial, String name) {
        return percentile(trial, name, 50);
    }

    /** The greatest value that a counter had in any iteration. */
    public static Figure peak(Trial trial, String name) {
        return percentile(trial, name, 100);
    }

    private static Figure percentile(Trial trial, String counter, int rank) {
        return new Figure(List.of(trial), results -> {
            Result<?> values = results.apply(trial).getSecondaryResults().get(counter);
            return new Estimate(
                    Objects.requireNonNull(values, counter).getStatistics().getPercentile(rank), 0);
        });
    }

    /** Millions of rows a second. */
    public static Figure throughput(Trial trial) {
        return constant(trial.rows() / 1e3).over(time(trial));
    }

    /** The time of one trial as a multiple of another's. */
    public static Figure ratio(Trial dividend, Trial divisor) {
        return time(dividend).over(time(divisor));
    }

    public static Figure constant(double value) {
        return new Figure(List.of(), _ -> new Estimate(value, 0));
    }

    public static Figure least(Stream<Figure> figures) {
        return first(figures.toList(), Comparator.comparingDouble(Estimate::value));
    }

    public static Figure greatest(Stream<Figure> figures) {
        return first(
                figures.toList(), Comparator.comparingDouble(Estimate::value).reversed());
    }

    /** The errors are taken to be independent. */
    public static Figure geometricMean(List<Figure> figures) {
        return new Figure(
                figures.stream().flatMap(figure -> figure.trials.stream()).toList(), results -> {
                    List<Estimate> all = figures.stream()
                            .map(figure -> figure.formula.apply(results))
                            .toList();
                    double mean = Math.exp(all.stream()
                                    .mapToDouble(each -> Math.log(each.value()))
                                    .sum()
                            / all.size());
                    double spread = all.stream()
                            .mapToDouble(each -> each.error() / each.value())
                            .reduce(0, Math::hypot);
                    return new Estimate(mean, mean * spread / all.size());
                });
    }

    private static Figure first(List<Figure> figures, Comparator<Estimate> order) {
        return new Figure(
                figures.stream()
                        .flatMap(figure -> figure.trials.stream())
                        .distinct()
                        .toList(),
                results -> figures.stream()
                        .map(figure -> figure.formula.apply(results))
                        .min(order)
                        .orElseThrow());
    }

    /** Whether the width that the user chooses has no bearing on it. */
    public boolean hasFixedWidth() {
        return trials.stream().allMatch(trial -> trial.width() != null);
    }

    /** Shares no results with other sittings. A machine's speed drifts, so times that are compared must be taken together. */
    public Figure in(String sitting) {
        return new Figure(
                trials.stream().map(trial -> trial.in(sitting)).toList(),
                results -> formula.apply(trial -> results.apply(trial.in(sitting))));
    }

    public Figure over(Figure divisor) {
        return with(divisor, Estimate::over);
    }

    public Figure minus(Figure other) {
        return with(other, (a, b) -> new Estimate(a.value() - b.value(), Math.hypot(a.error(), b.error())));
    }

    private Figure with(Figure other, BinaryOperator<Estimate> operator) {
        return new Figure(
                Stream.concat(trials.stream(), other.trials.stream()).toList(),
                results -> operator.apply(formula.apply(results), other.formula.apply(results)));
    }

    public Figure timesPlus(double factor, double addend) {
        return new Figure(trials, formula.andThen(x -> new Estimate(factor * x.value() + addend, factor * x.error())));
    }
}
