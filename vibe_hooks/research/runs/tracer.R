# R reads this in place of the user's profile during `research run`. It notes the versions of the
# packages that are loaded when R ends, and then reads the profile that R would have read.
invisible(reg.finalizer(globalenv(), function(ignored) try(silent = TRUE, {
  names <- loadedNamespaces()
  versions <- vapply(names, function(name) unname(getNamespaceVersion(name)), "")
  notes <- file.path(Sys.getenv("VIBE_R_NOTES"), paste0(Sys.getpid(), ".r-packages"))
  writeLines(paste(names, versions), notes)
}), onexit = TRUE))

local({
  profiles <- Sys.getenv("VIBE_R_PROFILE")
  if (!nzchar(profiles)) profiles <- c(".Rprofile", "~/.Rprofile")
  profiles <- profiles[file.exists(profiles)]
  if (length(profiles)) source(profiles[1])
})
