<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-knn-desktop">
    <comment>KNN Desktop project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="knn-desktop"/>
    <glob pattern="*.knn"/>
  </mime-type>
</mime-info>
