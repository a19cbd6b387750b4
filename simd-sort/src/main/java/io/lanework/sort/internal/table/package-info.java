/**
 * Sorts of whole rows. Those that fit in memory are an argsort and a take. The others are cut into sorted runs in files, and merged slice
 * by slice.
 */
@NullMarked
package io.lanework.sort.internal.table;

import org.jspecify.annotations.NullMarked;
