<?xml version="1.0" encoding="UTF-8"?>
<!-- The types that swoop reads and that shared-mime-info may lack. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
</mime-info>
