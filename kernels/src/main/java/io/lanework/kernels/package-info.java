/**
 * Columns, workspaces, the choice of SIMD path, and the simplest kernels.
 *
 * <h2>Rules for all of Lanework</h2>
 *
 * <ul>
 *   <li><b>Memory.</b> Segments are little-endian. They may be native, mapped or on the heap, at any alignment, and
 *       inputs may be read-only. Scratch memory comes from a {@link io.lanework.kernels.Workspace}; a call without
 *       one runs on the calling thread and frees its scratch before it returns.
 *   <li><b>Threads.</b> The library starts none. Work runs on the calling thread and on the workspace's executor.
 *   <li><b>Limits.</b> A column has fewer than 2<sup>31</sup> rows, and row ids are ints that count from 0.
 *   <li><b>Errors.</b> Arguments are checked before the first write. A null argument throws {@link
 *       NullPointerException}; a segment whose arena is closed, {@link IllegalStateException}; a confined segment that
 *       another thread would have to read, {@link WrongThreadException}; and any other bad argument, {@link
 *       IllegalArgumentException}. A fault in the data itself, such as a bad row id, may leave partial output. An
 *       output may be longer than needed, and overlaps no other argument unless a method says so.
 *   <li><b>Paths.</b> Vector and scalar code give the same results. See {@link io.lanework.kernels.Simd}.
 * </ul>
 */
@NullMarked
package io.lanework.kernels;

import org.jspecify.annotations.NullMarked;
