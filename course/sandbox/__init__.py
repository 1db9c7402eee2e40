"""A throw-away process for a student's code. It knows nothing of checks or lessons.

The grader's side is `host`, `launch`, `readable` and `watchdog`. The student's side is `warm`,
`guest`, `shell`, `comforts`, `shortcuts` and `probes`, confined by `landlock` and `seccomp`. Only
`wire` passes between them.
"""
