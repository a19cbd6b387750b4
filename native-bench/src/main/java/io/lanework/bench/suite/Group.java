package io.lanework.bench.suite;

import io.lanework.bench.lab.Trials;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Targets whose figures mean the same.
 *
 * @param quick whether the quick suite has them. Its charts then reuse their results; any other group is a sitting of its own.
 */
record Group(String title, boolean quick, List<Target> targets) {
    /** The whole suite. */
    static List<Group> all(Trials trials) {
        return Stream.of(
                        new KernelTargets(trials).groups(),
                        new JoinTargets(trials).groups(),
                        new QueryTargets(trials).groups(),
                        new TableSortTargets(trials).groups(),
                        new EncodingTargets(trials).groups(),
                        new FirstCallTargets(trials).groups(),
                        new GuestTargets(trials).groups())
                .flatMap(List::stream)
                .toList();
    }

    static Group quick(String title, Stream<Target> targets) {
        return new Group(title, true, targets.toList());
    }

    static Group of(String title, Stream<Target> targets) {
        return new Group(title, false, targets.map(target -> target.in(title)).toList());
    }

    static Group of(String title, Target... targets) {
        return of(title, Stream.of(targets));
    }

    /** What a filter is matched with. */
    String nameOf(Target target) {
        return title + ": " + target.work();
    }

    Group keeping(Predicate<Target> wanted) {
        return new Group(title, quick, targets.stream().filter(wanted).toList());
    }
}
