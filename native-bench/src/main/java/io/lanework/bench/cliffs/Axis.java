package io.lanework.bench.cliffs;

import static io.lanework.bench.cliffs.KeyKind.DICTIONARY;
import static io.lanework.bench.cliffs.KeyKind.INTS;
import static io.lanework.bench.cliffs.KeyKind.LONGS;
import static io.lanework.bench.cliffs.KeyKind.STRINGS;
import static io.lanework.bench.cliffs.KeyKind.VIEWS;
import static io.lanework.bench.cliffs.TimedOperator.ARGSORT;
import static io.lanework.bench.cliffs.TimedOperator.ARGSORT_TWO;
import static io.lanework.bench.cliffs.TimedOperator.EQUAL;
import static io.lanework.bench.cliffs.TimedOperator.FILTER;
import static io.lanework.bench.cliffs.TimedOperator.GROUP_BY;
import static io.lanework.bench.cliffs.TimedOperator.HASH;
import static io.lanework.bench.cliffs.TimedOperator.JOIN;
import static io.lanework.bench.cliffs.TimedOperator.JOIN_IN_BATCHES;
import static io.lanework.bench.cliffs.TimedOperator.LESS;
import static io.lanework.bench.cliffs.TimedOperator.MIN;
import static io.lanework.bench.cliffs.TimedOperator.SEMI;
import static io.lanework.bench.cliffs.TimedOperator.STARTS_WITH;
import static io.lanework.bench.cliffs.TimedOperator.TABLE_SORT;
import static io.lanework.bench.cliffs.TimedOperator.TAKE;
import static io.lanework.bench.cliffs.TimedOperator.TOP_100;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One way in which inputs differ. It lists the cells of each operator that it concerns, and says what each is held against. */
enum Axis {
    /** Sorted, skewed and other keys. These have a {@link ShapeGrid} of their own. */
    SHAPE,
    ENCODING,
    STRING_LENGTH,
    TIES,
    SELECTIVITY,
    COLUMNS,
    ARROW,
    BATCHES;

    private static final int FEW_KEYS = 3000;

    /** What an encoding or an interface may cost that has next to nothing to add. */
    private static final double HARDLY_MORE = 1.2;

    private static final double SOMEWHAT_MORE = 1.5;

    List<Cell> cells(TimedOperator operator, Samples samples) {
        Cells cells = new Cells(operator, samples, new ArrayList<>());
        if (concerns(operator)) {
            switch (this) {
                case SHAPE -> {}
                case ENCODING -> cells.encodings();
                case STRING_LENGTH -> cells.lengths();
                case TIES -> cells.ties();
                case SELECTIVITY -> cells.selectivities();
                case COLUMNS -> cells.columns();
                case ARROW -> cells.arrow();
                case BATCHES -> cells.batches();
            }
        }
        return cells.all;
    }

    private boolean concerns(TimedOperator operator) {
        return switch (this) {
            case SHAPE -> false;
            case ENCODING, STRING_LENGTH -> operator != JOIN_IN_BATCHES && operator != ARGSORT_TWO;
            case TIES -> Set.of(GROUP_BY, SEMI, ARGSORT, ARGSORT_TWO, TOP_100).contains(operator);
            case SELECTIVITY ->
                Set.of(EQUAL, STARTS_WITH, MIN, GROUP_BY, SEMI, JOIN, ARGSORT, TOP_100, TABLE_SORT)
                        .contains(operator);
            case COLUMNS ->
                Set.of(TAKE, FILTER, HASH, GROUP_BY, JOIN, ARGSORT, TOP_100, TABLE_SORT)
                        .contains(operator);
            case ARROW ->
                Set.of(EQUAL, LESS, TAKE, FILTER, GROUP_BY, SEMI, JOIN, TABLE_SORT)
                        .contains(operator);
            case BATCHES -> Set.of(EQUAL, GROUP_BY, JOIN_IN_BATCHES, TABLE_SORT).contains(operator);
        };
    }

    private record Cells(TimedOperator operator, Samples samples, List<Cell> all) {
        private Cell add(String input, Work.Call call, @Nullable Cell plain, double allowance) {
            all.add(new Cell(operator, input, call, plain, allowance));
            return all.getLast();
        }

        private Cell add(String input, Sample sample, @Nullable Cell plain, double allowance) {
            return add(input, operator.on(sample, samples), plain, allowance);
        }

        /** A large dictionary has work for its entries, but should never be much worse than the strings that it stands for. */
        void encodings() {
            Cell codes = add("bare codes", samples.of(INTS, FEW_KEYS), null, 0);
            add("a dictionary", samples.of(DICTIONARY, FEW_KEYS), codes, SOMEWHAT_MORE);
            Cell strings = add("plain strings", samples.of(STRINGS, FEW_KEYS), null, 0);
            add("views", samples.of(VIEWS, FEW_KEYS), strings, HARDLY_MORE);
            Cell rare = add("rare strings", samples.of(STRINGS, samples.rows / 4), null, 0);
            add("a dictionary of rare strings", samples.of(DICTIONARY, samples.rows / 4), rare, SOMEWHAT_MORE);
        }

        /** Each length is just past a power of two, and may take twice the time of the one before. */
        void lengths() {
            Cell shorter = null;
            for (int length = 5; length <= 129; length = 2 * length - 1) {
                shorter = add("strings of " + length + " bytes", samples.of(STRINGS, FEW_KEYS, length), shorter, 2);
            }
        }

        void ties() {
            for (KeyKind kind : List.of(LONGS, STRINGS)) {
                Cell distinct = add("distinct " + kind, samples.of(kind, samples.rows), null, 0);
                for (int size : new int[] {2, 8, 128, 32_768}) {
                    add(kind + " in ties of " + size, samples.of(kind, samples.rows / size), distinct, SOMEWHAT_MORE);
                }
            }
        }

        void selectivities() {
            for (KeyKind kind : operator == STARTS_WITH ? List.of(STRINGS) : List.of(LONGS, STRINGS)) {
                for (double percent : new double[] {0.1, 2, 20, 90}) {
                    Sample some = samples.of(kind, samples.rows / 16).restrictedTo(samples.condition(percent));
                    String input = percent + "% of " + kind;
                    add(
                            input + ", restricted",
                            some,
                            add(input + ", filtered first", operator.afterFiltering(some, samples), null, 0),
                            HARDLY_MORE);
                }
            }
        }

        void columns() {
            Sample ints = samples.of(INTS, 1 << Short.SIZE);
            Cell fewer = null;
            for (int columns = 1;
                    columns <= 16 && !Set.of(HASH, ARGSORT, TOP_100).contains(operator);
                    columns *= 4) {
                fewer = add(columns + " x values", samples.withValues(ints, columns), fewer, SOMEWHAT_MORE);
            }
            fewer = null;
            for (int columns = 1; columns <= 4 && operator != TAKE && operator != FILTER; columns *= 2) {
                fewer = add(columns + " x keys", samples.withKeys(ints, columns), fewer, SOMEWHAT_MORE);
            }
        }

        void arrow() {
            for (KeyKind kind : List.of(INTS, DICTIONARY, STRINGS, VIEWS)) {
                Interfaces ways = new Interfaces(operator, samples.of(kind, FEW_KEYS), samples);
                Cell core = add(kind + " in the core", ways.decoding(), null, 0);
                add(kind + " through Arrow", ways.arrow(), core, HARDLY_MORE);
                if (operator == JOIN || operator == TABLE_SORT) {
                    add(kind + " through Arrow and out in batches", ways.arrowInBatches(), core, HARDLY_MORE);
                }
            }
        }

        void batches() {
            for (KeyKind kind : List.of(INTS, DICTIONARY, STRINGS)) {
                Interfaces ways = new Interfaces(operator, samples.of(kind, FEW_KEYS), samples);
                Cell whole = add(kind + " whole", ways.whole(), null, 0);
                add(kind + " fed in batches", ways.fedColumns(), whole, HARDLY_MORE);
                add(kind + " fed in Arrow batches", ways.fedVectors(), whole, HARDLY_MORE);
            }
        }
    }
}
