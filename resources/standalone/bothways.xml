<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bothways">
    <comment>Bothways project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="bothways"/>
    <glob pattern="*.bothways"/>
  </mime-type>
</mime-info>
